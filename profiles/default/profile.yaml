# Snakemake loads this by itself, also beside --profile. Flags on the command line override it.

# Jobs are alike and take one core each, so the default solver would only add delay.
scheduler: greedy
# A job that was killed is simply done again.
rerun-incomplete: true
# With the usual 100/1s, Snakemake waits out that second before it exits.
max-jobs-per-timespan: 100/0s
