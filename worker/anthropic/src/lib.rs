//! Groups and activity from Anthropic's API.
