# For mapping, merging and validation. The versions are those of requirements.txt.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.14
  - pip
  - pip:
      - chardet==7.9.0
      - jsonpath-rfc9535==2.0.2
      - lxml==6.2.1
      - morph-kgc==2.10.0
      - pandas==2.3.3
      - psutil==7.2.2
      - pyoxigraph==0.3.22
      - pyshacl==0.31.0
      - rdflib==7.2.1
      - resiliparse==2.1.0
      - ruamel-yaml==0.18.17
      - saxonche==13.1.1
