# conda env create -f environment.yml && conda activate evalkit-lessons
# pip installs the packages in pyproject.toml, because conda-forge lacks Python 3.15 builds of some of them.
name: evalkit-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  - pip:
      - --editable .
