//! Stores and exports of every released format.
