# What an MCP client is told of a spoken conversation.
description: >-
  Send a message to the user, and get their reply. This is the only way in which they hear from
  you. Go on until `finished` is true. With no message, it gives what they said last.
opening: "One exception to the above: here your messages reach the user through {tool}, and in no other way. They have written:\n\n{said}"
