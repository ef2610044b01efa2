import java.net.URI;

/** Local files as hdfs://, so that Hadoop's own client can be run with no name node. */
public class LocalHdfs extends StrictFileSystem {
    @Override
    public URI getUri() {
        return URI.create("hdfs:///");
    }

    @Override
    public String getScheme() {
        return "hdfs";
    }
}
