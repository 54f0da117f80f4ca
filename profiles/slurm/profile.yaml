# snakemake --profile profiles/slurm --default-resources slurm_account=NAME slurm_partition=NAME

executor: slurm
jobs: 200
retries: 3  # each doubles the job's memory and time
latency-wait: 60  # a shared file system may be slow to show another node's files
keep-going: true
