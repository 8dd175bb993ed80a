//! Every test here runs the real binary. They share one executable, because each link is slow.

mod agents;
mod bundle;
mod dashboard;
mod formats;
mod growth;
mod languages;
mod layers;
mod lint;
mod lookup;
mod mcp;
mod memory;
mod models;
mod names;
mod pack;
mod pact;
mod recover;
mod route;
mod secrets;
mod shrink;
mod subtree;
mod support;
mod systems;
mod trial;
mod trust;
mod usage;
mod workbench;
