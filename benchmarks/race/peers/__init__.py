"""One adapter for each library. Only a worker process imports them, and only one each."""
