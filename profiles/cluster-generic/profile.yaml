# For any scheduler with a command that submits a script. This one is for PBS: copy it, and adapt it.

executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=0:{resources.runtime}:00
cluster-generic-cancel-cmd: qdel
jobs: 200
retries: 3  # each doubles the job's memory and time
latency-wait: 60  # a shared file system may be slow to show another node's files
keep-going: true
