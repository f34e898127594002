"""Programs that the peers run in processes of their own."""
