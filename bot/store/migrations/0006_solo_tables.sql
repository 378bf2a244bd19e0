-- A solo table belongs to one member, who has one in each channel where they play alone.
ALTER TABLE tables ADD COLUMN owner INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tables_by_owner ON tables (server, owner, channel);
