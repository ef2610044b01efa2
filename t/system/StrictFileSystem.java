import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Local files as strict://, with S3A's rule for a rename, and a file that may not be read. */
public class StrictFileSystem extends RawLocalFileSystem {
    @Override
    public URI getUri() {
        return URI.create("strict:///");
    }

    @Override
    public String getScheme() {
        return "strict";
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        if (exists(to)) {
            throw new FileAlreadyExistsException("the destination exists: " + to);
        }
        return super.rename(from, to);
    }

    @Override
    public FSDataInputStream open(Path path, int size) throws IOException {
        if (path.getName().endsWith("forbidden")) {
            throw new IOException("403 from the store");
        }
        return super.open(path, size);
    }

    /** The local status would take its path for a file: URI when it is asked for its owner. */
    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        FileStatus local = super.getFileStatus(path);
        return new FileStatus(local.getLen(), local.isDirectory(), 1, 1 << 20,
                local.getModificationTime(), local.getPath());
    }
}
