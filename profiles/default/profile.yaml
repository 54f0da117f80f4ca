# Snakemake loads this by itself. Flags on the command line override it.

# Jobs are alike and take one core each, so the default solver would only add delay.
scheduler: greedy
