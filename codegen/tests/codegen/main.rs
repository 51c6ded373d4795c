mod bundles;
mod compiled;
mod diff;
mod mistakes;
mod tree;
