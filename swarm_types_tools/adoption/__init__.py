"""What helps a project to take up group methods: `scan` and `migrate`."""
