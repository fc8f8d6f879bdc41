"""From word ids to counts: windows, shared contexts, frames, n-grams, shards."""
