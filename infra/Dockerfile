FROM python:3.11-slim

RUN pip install --no-cache-dir uv && useradd --create-home turnkeep

COPY . /src
# Torch comes in its build for the CPU. The default models need none, so `--build-arg EXTRAS=` leaves it out.
ARG EXTRAS=sentence-transformers
RUN uv pip install --system --no-cache --compile-bytecode --torch-backend=cpu --constraint /src/constraints.txt \
    "/src${EXTRAS:+[$EXTRAS]}"

USER turnkeep
WORKDIR /home/turnkeep
# The parser and the default embedder are part of the image, so a container downloads nothing.
RUN turnkeep install

ENV TURNKEEP_HOST=0.0.0.0
ENTRYPOINT ["turnkeep"]
CMD ["serve"]
