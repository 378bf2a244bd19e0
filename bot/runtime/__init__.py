"""Background tasks, workers, fair queues and logs."""
