# The recipe with which the library's domains are designed.
design: {entities: 9, tools: 28, rules: 14, requests: 24, library: true}
