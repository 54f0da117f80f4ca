"""What the Snakefile needs before any job runs: settings, checks and fingerprints."""
