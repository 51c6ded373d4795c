;; A tool for either WIT line. fixture.rs fills in the words between @ signs, and keeps the lines
;; that are marked for one WIT line only if that is the line being built.
(component
  (import "near:agent/host@@VERSION@" (instance $host
    (type $level' (enum "trace" "debug" "info" "warn" "error"))
    (export "log-level" (type $level (eq $level')))
    (type $reply' (record (field "status" u16) (field "headers-json" string) (field "body" (list u8))))
    (export "http-response" (type $reply (eq $reply')))
    (;0.3;) (type $refusal string)
    (;0.4;) (type $kind' @KINDS@)
    (;0.4;) (export "http-error-kind" (type $kind (eq $kind')))
    (;0.4;) (type $refusal' (record (field "kind" $kind) (field "code" (option string))
    (;0.4;)   (field "message" (option string)) (field "request-sent" bool)))
    (;0.4;) (export "http-failure" (type $refusal (eq $refusal')))
    (export "log" (func (param "level" $level) (param "message" string)))
    (export "secret-exists" (func (param "name" string) (result bool)))
    (export "http-request" (func
      (param "method" string) (param "url" string) (param "headers-json" string)
      (param "body" (option (list u8))) (param "timeout-ms" (option u32))
      (result (result $reply (error $refusal)))))))
  (import "wasi:io/poll@0.2.0" (instance $poll
    (export "pollable" (type $pollable (sub resource)))
    (export "[method]pollable.block" (func (param "self" (borrow $pollable))))))
  (alias export $poll "pollable" (type $pollable))
  (import "wasi:clocks/monotonic-clock@0.2.0" (instance $clock
    (export "pollable" (type $timer (eq $pollable)))
    (export "subscribe-duration" (func (param "when" u64) (result (own $timer))))))

  (core module $heap
    (memory (export "memory") 2)
    (global $next (mut i32) (i32.const 65536))
    (func (export "realloc") (param i32 i32 i32 i32) (result i32)
      (global.get $next)
      (global.set $next (i32.add (global.get $next) (local.get 3)))))
  (core instance $heap (instantiate $heap))
  (alias core export $heap "memory" (core memory $memory))
  (alias core export $heap "realloc" (core func $realloc))
  (core func $log (canon lower (func $host "log") (memory $memory)))
  (core func $has (canon lower (func $host "secret-exists") (memory $memory)))
  (core func $http (canon lower (func $host "http-request") (memory $memory) (realloc $realloc)))
  (core func $timer (canon lower (func $clock "subscribe-duration")))
  (core func $block (canon lower (func $poll "[method]pollable.block")))

  (core module $main
    (import "host" "memory" (memory 2))
    (import "host" "log" (func $log (param i32 i32 i32)))
    (import "host" "has" (func $has (param i32 i32) (result i32)))
    (import "host" "http" (func $http (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32)))
    (import "host" "timer" (func $timer (param i64) (result i32)))
    (import "host" "block" (func $block (param i32)))
    (memory $second 0)
    (table $table 0 funcref)
    (data (i32.const 1024) "@TEXTS@")

    ;; The response is built at address 0.
    (func $text_at (param $at i32) (param $text i32) (param $length i32)
      (i32.store (local.get $at) (i32.const 1))
      (i32.store offset=4 (local.get $at) (local.get $text))
      (i32.store offset=8 (local.get $at) (local.get $length)))
    (func $succeed (param i32 i32)
      (call $text_at (i32.const 0) (local.get 0) (local.get 1))
      (;0.4;) (i32.store (i32.const 0) (i32.const 0))
    )
    (;0.3;) (func $fail (param i32 i32) (call $text_at (i32.const 12) (local.get 0) (local.get 1)))
    (;0.4;) (func $fail (param $kind i32) (param i32 i32 i32 i32)
    (;0.4;)   (i32.store (i32.const 0) (i32.const 1))
    (;0.4;)   (i32.store (i32.const 4) (local.get $kind))
    (;0.4;)   (call $text_at (i32.const 8) (local.get 1) (local.get 2))
    (;0.4;)   (call $text_at (i32.const 20) (local.get 3) (local.get 4)))

    ;; Takes a method, a URL and headers. The reply is left at address 64.
    (func $send (param i32 i32 i32 i32 i32 i32)
      (call $http (local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4) (local.get 5)
        (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 64)))
    ;; Answers with the reply's body, or with the host's error as it came.
    (func $relay
      (if (i32.load8_u (i32.const 64))
        (then
          (;0.3;) (call $fail (i32.load (i32.const 68)) (i32.load (i32.const 72)))
          (;0.4;) (memory.copy (i32.const 0) (i32.const 64) (i32.const 32))
        )
        (else (call $succeed (i32.load (i32.const 80)) (i32.load (i32.const 84))))))

    (func $execute (export "execute")
      (param $params i32) (param $params_length i32)
      (param $has_context i32) (param $context i32) (param $context_length i32) (result i32)
      (local $count i32)
      @BODY@
      (i32.const 0)))
  (core instance $main (instantiate $main (with "host" (instance
    (export "memory" (memory $memory)) (export "log" (func $log)) (export "has" (func $has))
    (export "http" (func $http)) (export "timer" (func $timer)) (export "block" (func $block))))))

  (type $request (record (field "params" string) (field "context" (option string))))
  (;0.3;) (type $response (record (field "output" (option string)) (field "error" (option string))))
  (;0.4;) (type $kind @KINDS@)
  (;0.4;) (type $failure (record (field "kind" $kind) (field "code" (option string)) (field "message" (option string))))
  (;0.4;) (type $response (variant (case "success" string) (case "failure" $failure)))
  (func $execute (param "req" $request) (result $response)
    (canon lift (core func $main "execute") (memory $memory) (realloc $realloc)))
  (instance $tool
    (export "request" (type $request))
    (;0.4;) (export "error-kind" (type $kind))
    (;0.4;) (export "guest-failure" (type $failure))
    (export "response" (type $response))
    (export "execute" (func $execute)))
  (export "near:agent/tool@@VERSION@" (instance $tool)))
