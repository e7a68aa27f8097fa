//! The rules and examples of the two formats that Rolecall joins, as their own manuals give them.
