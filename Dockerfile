# The CLI and the dashboard, run by an ordinary user. This file has never been built.
#
#   docker build --tag skillgrow .
#   docker run --rm --user "$(id -u):$(id -g)" --volume "$PWD:/project" skillgrow replay my-skill
#   docker run --rm --user "$(id -u):$(id -g)" --volume "$PWD:/project" --network host skillgrow dashboard
#
# The dashboard listens on loopback only, which is why it needs the host's network.

FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/skillgrow UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra dask --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra dask --no-editable

FROM python:3.13-slim
# Versions are kept in git, and operator tuning compiles C.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 skillgrow \
    && install --directory --owner skillgrow /project
COPY --from=build /opt/skillgrow /opt/skillgrow
# A home that can be written whatever --user is given.
ENV PATH=/opt/skillgrow/bin:$PATH HOME=/tmp
USER 1000
WORKDIR /project
ENTRYPOINT ["skillgrow"]
CMD ["--help"]
