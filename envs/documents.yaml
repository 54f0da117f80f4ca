# For converting, splitting and summaries. The versions are those of requirements.txt.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - htmldate==1.11.0
      - lxml==6.2.1
      - resiliparse==2.1.0
      - trafilatura==2.4.0
