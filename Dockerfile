# Needs Rust, a C compiler and bash.
ARG BUILD_IMAGE=rust:1.95-bookworm
# Needs only sh, mkdir, chown and cp, since the binary is static.
ARG RUN_IMAGE=busybox:1.37

FROM ${BUILD_IMAGE} AS build
COPY . /source
RUN /source/scripts/static-binary /gamesweep

FROM ${RUN_IMAGE}
# A new volume takes the owner of the folder that it is mounted on.
RUN mkdir -m 700 /data /access && chown 65532:65532 /data /access
COPY --from=build /gamesweep /usr/local/bin/gamesweep
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["gamesweep"]
CMD ["--help"]
