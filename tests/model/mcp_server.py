"""A small real MCP server, on standard input and output, or on the transport and port that are given."""

import os
import sys

from mcp.server.mcpserver import MCPServer

server = MCPServer("stock")


@server.tool()
def count(item: str) -> str:
    """How many of an item are in stock."""
    return f"7 {item} in {os.environ.get('DEPOT')}"


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run(sys.argv[1], host="127.0.0.1", port=int(sys.argv[2]))
    else:
        server.run()
