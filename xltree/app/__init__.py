"""The page: one front end in static/, and one handler that server.py or a browser's own Python runs."""
