# Snakemake loads this by itself, also beside --profile. Flags on the command line override it.

# Jobs are alike and nearly all take one core, so the default solver would only add delay.
scheduler: greedy
# It looks at the files of every waiting job each time that one ends.
scheduler-subsample: 500
# A job that was killed is simply done again.
rerun-incomplete: true
