# For derived fields and entities. The versions are those of requirements.txt.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.14
  - pip
  - pip:
      - chardet==7.9.0
      - cssselect==1.6.0
      - huggingface-hub==2.9.0
      - lxml==6.2.1
      - numpy==2.6.0
      - onnx==1.24.0
      - onnxruntime==1.32.0
      - platformdirs==4.16.0
      - psutil==7.2.2
      - py-rattler==0.30.2
      - pyoxigraph==0.3.22
      - regex==2027.1.6
      - resiliparse==2.1.0
      - safetensors==0.8.0
      - spacy==3.8.21
      - srsly==2.5.6
      - thinc==10.0.0
      - trafilatura==2.4.0
