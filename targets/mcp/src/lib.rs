//! Serves capsmith packages over the Model Context Protocol.
