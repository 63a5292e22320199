"""Files loaded on worker threads, shared between scenes, and freed with the last of them."""
