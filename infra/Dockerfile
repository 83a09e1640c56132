FROM python:3.11-slim

RUN pip install --no-cache-dir uv && useradd --create-home turnkeep

COPY . /src
RUN uv pip install --system --no-cache --compile-bytecode --constraint /src/constraints.txt \
    '/src[sentence-transformers]'

USER turnkeep
WORKDIR /home/turnkeep
# The parser and the default embedder are part of the image, so a container downloads nothing.
RUN turnkeep install

ENV TURNKEEP_HOST=0.0.0.0
ENTRYPOINT ["turnkeep"]
CMD ["serve"]
