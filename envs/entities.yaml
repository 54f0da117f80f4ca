# For derived fields and entities. The versions are those of requirements.txt.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - backports-zstd==1.9.0;python_version<'3.14'
      - chardet==7.8.0
      - cssselect==1.6.0
      - huggingface-hub==2.9.0
      - lxml==6.2.1
      - numpy==2.4.6
      - onnx==1.24.0
      - onnxruntime==1.32.0
      - platformdirs==4.16.0
      - psutil==7.2.2
      - py-rattler==0.30.0
      - pyoxigraph==0.3.22
      - regex==2026.12.32
      - resiliparse==2.1.0
      - safetensors==0.8.0
      - spacy==3.8.21
      - thinc==10.0.0
      - trafilatura==2.4.0
