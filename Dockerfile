# The official image of PostgreSQL, with shortcode's files:
#
#   docker build --build-arg PG_MAJOR=17 --tag shortcode:17 .
ARG PG_MAJOR=18
ARG DEBIAN_RELEASE=bookworm

FROM postgres:$PG_MAJOR-$DEBIAN_RELEASE AS build
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      make g++ libcsv-dev libssl-dev "postgresql-server-dev-$PG_MAJOR"
COPY Makefile shortcode.control /source/
COPY scripts/version /source/scripts/
COPY config /source/config/
COPY sql /source/sql/
COPY src /source/src/
RUN make -C /source -j "$(nproc)" install DESTDIR=/files \
      PG_CONFIG="/usr/lib/postgresql/$PG_MAJOR/bin/pg_config"

FROM postgres:$PG_MAJOR-$DEBIAN_RELEASE
RUN apt-get update \
 && apt-get install --yes --no-install-recommends libcsv3 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /files/usr /usr/
