"""What blueprint code runs on, in the engine and in every emitted service, which gets a copy.

So it imports nothing of envgen's but `errors`.
"""
