//! The capsmith host: egress policy, credentials and HTTP.
