# An image that holds Ringway. As an init container it copies Ringway to the volume at /mnt/ringway,
# so the application's own image stays as it is. Its Java is for ringway-stats and ringway doctor.
#
# In the unpacked tarball:
#   docker build -f config/examples/containers/Dockerfile -t ringway:0.1.0 .
FROM eclipse-temurin:21-jre

COPY bin /opt/ringway/bin
COPY lib /opt/ringway/lib
# The tarball may have been unpacked under a strict umask, and applications run as any user.
RUN chmod -R a+rX /opt/ringway

USER 10000:10000

# A running JVM has the old files mapped, so they are replaced and never written over.
CMD ["cp", "-R", "--remove-destination", "/opt/ringway/bin", "/opt/ringway/lib", "/mnt/ringway"]
