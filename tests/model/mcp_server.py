"""A small real MCP server, on standard input and output, or on the transport and port that are given."""

import base64
import os
import sys

from mcp.server.mcpserver import MCPServer
from mcp.types import BlobResourceContents, EmbeddedResource, ResourceLink, TextResourceContents

server = MCPServer("stock")


@server.tool()
def count(item: str) -> str:
    """How many of an item are in stock."""
    return f"7 {item} in {os.environ.get('DEPOT')}"


@server.tool()
def manual():
    """The depot's papers."""
    table = BlobResourceContents(uri="file:///b.csv", blob=base64.b64encode(b"bolts,7").decode())
    return [
        EmbeddedResource(resource=TextResourceContents(uri="file:///a.md", text="Count twice.")),
        EmbeddedResource(resource=table),
        ResourceLink(name="prices", uri="file:///c.csv"),
    ]


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run(sys.argv[1], host="127.0.0.1", port=int(sys.argv[2]))
    else:
        server.run()
