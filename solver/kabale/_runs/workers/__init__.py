"""Where deals are played: on threads, in processes or on a cluster."""
