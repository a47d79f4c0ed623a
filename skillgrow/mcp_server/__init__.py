"""SkillGrow as an MCP server. Its client may write the patches, so no tool returns a held-out case."""
