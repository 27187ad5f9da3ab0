"""The bytes between two peers, and in files. docs/protocol.md defines them."""
