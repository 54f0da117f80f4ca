# For converting, splitting and summaries. The versions are those of requirements.txt.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.14
  - pip
  - pip:
      - brotlicffi==1.2.1.0
      - chardet==7.9.0
      - htmldate==1.11.0
      - ijson==3.6.0
      - jinja2==3.1.6
      - lxml==6.2.1
      - markdown-it-py==4.4.0
      - mwparserfromhell==0.7.3
      - numpy==2.6.0
      - openpyxl==3.1.5
      - playwright==1.66.1
      - protego==0.7.0
      - psutil==7.2.2
      - pyoxigraph==0.3.22
      - pypdfium2==5.16.1
      - python-dateutil==4.0.0
      - pyyaml==6.0.5
      - regex==2027.1.6
      - resiliparse==2.1.0
      - saxonche==13.1.1
      - trafilatura==2.4.0
      - urllib3==2.8.1
      - warcio==1.8.2
      - zlib-ng==1.1.0
