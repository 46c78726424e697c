//! The console: web pages over the database.
