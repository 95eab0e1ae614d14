"""From any input to a recording, and from proposed labels to accepted ones."""
