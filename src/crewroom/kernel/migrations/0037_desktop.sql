ALTER TABLE computers ADD desktop_control boolean NOT NULL DEFAULT false;
-- Its computer decides who has the desktop. This is for the web app's sign.
ALTER TABLE turns ADD has_desktop boolean NOT NULL DEFAULT false;

-- A screenshot is a file that the readers of its turn's room may see.
CREATE TABLE screenshots (
    workspace_id text NOT NULL,
    file text NOT NULL,
    room text NOT NULL,
    PRIMARY KEY (workspace_id, file),
    FOREIGN KEY (workspace_id, file) REFERENCES files ON DELETE CASCADE
);
CALL isolate('screenshots');
