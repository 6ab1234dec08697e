"""The quality benchmark. docs/quality.md has its method."""
