//! Runs a capsmith package as an IronClaw WASM component.
//!
//! Generated code calls [`export!`]. Off wasm32 this crate is empty.

#[cfg(any(target_arch = "wasm32", test))]
mod context;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod guest;

/// Exports a package's table as the component's `tool` interface.
#[cfg(target_arch = "wasm32")]
#[macro_export]
macro_rules! export {
    ($table:path) => {
        const _: () = {
            use $crate::guest::bindings::{self, exports::near::agent::tool};

            struct Component;

            impl tool::Guest for Component {
                fn execute(request: tool::Request) -> tool::Response {
                    $crate::guest::execute(&$table, request)
                }

                fn schema() -> ::std::string::String {
                    "{}".into()
                }

                fn description() -> ::std::string::String {
                    $table.ids[0].into()
                }
            }

    bindings::export_component!(Component with_types_in bindings);
        };
    };
}

/// Exports a package's table as a component. Off wasm32 it expands to nothing.
#[cfg(not(target_arch = "wasm32"))]
#[macro_export]
macro_rules! export {
    ($table:path) => {};
}
