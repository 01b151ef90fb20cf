BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE assignments (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	study_id INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	participant_id INTEGER NOT NULL, 
	role TEXT NOT NULL, 
	status TEXT NOT NULL, 
	slot INTEGER, 
	shown TEXT NOT NULL, 
	handed_at DOUBLE NOT NULL, 
	lease_until DOUBLE, 
	answer TEXT, 
	revision BIGINT, 
	submitted_at DOUBLE, 
	seconds DOUBLE, 
	passed BOOLEAN, 
	CONSTRAINT pk_assignments PRIMARY KEY (id), 
	CONSTRAINT fk_assignments_item_id FOREIGN KEY(item_id) REFERENCES items (id), 
	CONSTRAINT fk_assignments_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id), 
	CONSTRAINT fk_assignments_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT uq_assignments_item_id_participant_id_role UNIQUE (item_id, participant_id, role), 
	CONSTRAINT uq_assignments_key UNIQUE ("key")
);
INSERT INTO "assignments" VALUES(1,'4f18ff0826dae0c2e812',1,5,1,'practice','practice',NULL,'[1,2,0]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c1","c3","c2"]}}',0,1.79817684218364143376e+09,0.0,0);
INSERT INTO "assignments" VALUES(2,'ee733b7b7074456c7dec',1,1,1,'item','counted',0,'[2,0,1]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c2","c3","c1"]}}',0,1.79817684218364143376e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(3,'3ffdd8077f1652e141a0',1,4,1,'check','check',NULL,'[2,1,0]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c3","c1","c2"]}}',0,1.79817684218364143376e+09,0.0,1);
INSERT INTO "assignments" VALUES(4,'1ae80a43ba730d7633d0',1,2,1,'item','counted',0,'[0,1,2]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c1","c2","c3"]}}',0,1.79817684218364143376e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(5,'a5ab779db6b15d05e772',1,1,1,'repeat','repeat',NULL,'[0,1,2]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c1","c2","c3"]}}',0,1.79817684218364143376e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(6,'e3cc04d3ac3b63d2b758',1,5,2,'practice','practice',NULL,'[1,2,0]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c1","c3","c2"]}}',0,1.79817684218364143376e+09,0.0,0);
INSERT INTO "assignments" VALUES(7,'b289d5bc621d300d705e',1,4,2,'check','check',NULL,'[0,1,2]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c1","c3","c2"]}}',0,1.79817684218364143376e+09,0.0,1);
INSERT INTO "assignments" VALUES(8,'5d26841f4fef1391eb79',1,1,2,'item','counted',1,'[0,1,2]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c1","c2","c3"]}}',1,1.79817684218364143376e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(9,'5fb32d5d82ff8d745d40',1,2,2,'item','skipped',1,'[1,2,0]',1.79817684218364143376e+09,NULL,'{"skip":"Too hard"}',1,1.79817684218364143376e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(10,'327f332d876b83cac032',1,1,2,'repeat','repeat',NULL,'[1,2,0]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c3","c1","c2"]}}',0,1.79817684218364143376e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(11,'bc215a6aebac31157ca0',1,5,3,'practice','practice',NULL,'[2,1,0]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c2","c3","c1"]}}',0,1.79817684218364143376e+09,0.0,0);
INSERT INTO "assignments" VALUES(12,'75a270a2761b5bd4f373',1,2,3,'item','excluded',1,'[1,2,0]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c3","c1","c2"]}}',0,1.79817684218364143376e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(13,'5cea92ca4d4080cda9e0',1,3,3,'check','check',NULL,'[0,1,2]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c2","c3","c1"]}}',0,1.79817684218364143376e+09,0.0,1);
INSERT INTO "assignments" VALUES(14,'9e25d87a79c4ea079169',1,1,3,'item','excluded',2,'[1,2,0]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c3","c1","c2"]}}',0,1.79817684218364143376e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(15,'ca7346d866fb96d8ba9e',1,2,3,'repeat','repeat',NULL,'[2,0,1]',1.79817684218364143376e+09,NULL,'{"rankings":{"overall":["c2","c3","c1"]}}',0,1.79817684218364143376e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(16,'b16bdd1f698974dfc57d',2,6,5,'item','counted',0,'[]',1.79817684425476312639e+09,NULL,'{"corrected":"See you at gate 0 tonight."}',0,1.79817684425476312639e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(17,'2572c9599c062337b31c',2,7,5,'item','counted',0,'[]',1.79817684425476312639e+09,NULL,'{"corrected":"See you at gate 1 tonight."}',0,1.79817684425476312639e+09,0.0,NULL);
INSERT INTO "assignments" VALUES(18,'9b9a4645dd1a8be1a392',2,6,6,'item','open',1,'[]',1.79817684425476312639e+09,1.79817804425476312634e+09,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE feedback (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	status TEXT NOT NULL, 
	content TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_feedback PRIMARY KEY (id)
);
INSERT INTO "feedback" VALUES(1,'correction','new','{"text":"gr8","corrected":"great"}',1.79817685650482392313e+09);
CREATE TABLE items (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	role TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	free INTEGER NOT NULL, 
	reopened INTEGER, 
	systems TEXT NOT NULL, 
	content TEXT NOT NULL, 
	CONSTRAINT pk_items PRIMARY KEY (id), 
	CONSTRAINT ck_items_free CHECK (free >= 0), 
	CONSTRAINT fk_items_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT uq_items_study_id_role_position UNIQUE (study_id, role, position)
);
INSERT INTO "items" VALUES(1,1,'item',1,'item-0',1,3,'[["alpha"],["bravo"],["charlie"]]','{"source":"Article 0","candidates":["quality 0 text for article number 0","quality 1 text for article number 0","quality 2 text for article number 0"],"note":""}');
INSERT INTO "items" VALUES(2,1,'item',2,'item-1',2,2,'[["alpha"],["bravo"],["charlie"]]','{"source":"Article 1","candidates":["quality 0 text for article number 1","quality 1 text for article number 1","quality 2 text for article number 1"],"note":""}');
INSERT INTO "items" VALUES(3,1,'check',1,'check:1',0,NULL,'[["(scrambled)"],["bravo"],["charlie"]]','{"source":"Article 0","candidates":["0 ytilauq rebmun elcitra for 0 txet","quality 1 text for article number 0","quality 2 text for article number 0"],"worst":0,"note":""}');
INSERT INTO "items" VALUES(4,1,'check',2,'check:2',0,NULL,'[["alpha"],["(scrambled)"],["charlie"]]','{"source":"Article 1","candidates":["quality 0 text for article number 1","for rebmun 1 ytilauq 1 text elcitra","quality 2 text for article number 1"],"worst":1,"note":""}');
INSERT INTO "items" VALUES(5,1,'practice',1,'practice:1',0,NULL,'[["(best)"],["(candidate 1)"],["(worst)"]]','{"source":"The town library will close for repairs in March, after a storm damaged its roof. Until it reopens in June, readers can borrow books from a van in the market square.","candidates":["The library closes from March to June for roof repairs; a van will lend books meanwhile.","A storm damaged a roof.","Van the June books square library a in."],"best":0,"worst":2,"note":"The best text gives the main points in good English; the worst is not a sentence at all."}');
INSERT INTO "items" VALUES(6,2,'item',1,'item-0',1,NULL,'[]','{"source":"c u at gate 0 2nite","label":"neutral","note":""}');
INSERT INTO "items" VALUES(7,2,'item',2,'item-1',2,NULL,'[]','{"source":"c u at gate 1 2nite","label":"neutral","note":""}');
CREATE TABLE participants (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	joined_at DOUBLE, 
	consented_at DOUBLE, 
	finished_at DOUBLE, 
	prolific_study TEXT, 
	session_hash TEXT, 
	excluded BOOLEAN NOT NULL, 
	accepted_flags TEXT NOT NULL, 
	open_task TEXT, 
	items_had INTEGER NOT NULL, 
	checks_had INTEGER NOT NULL, 
	repeats_had INTEGER NOT NULL, 
	practice_had INTEGER NOT NULL, 
	changes INTEGER NOT NULL, 
	position_seen INTEGER NOT NULL, 
	reopened_seen INTEGER NOT NULL, 
	CONSTRAINT pk_participants PRIMARY KEY (id), 
	CONSTRAINT fk_participants_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT uq_participants_study_id_label UNIQUE (study_id, label)
);
INSERT INTO "participants" VALUES(1,1,'ann',1.79817684218364143376e+09,NULL,1.79817684218364143376e+09,NULL,NULL,0,'[]',NULL,2,1,1,1,5,1,0);
INSERT INTO "participants" VALUES(2,1,'bob',1.79817684218364143376e+09,NULL,1.79817684218364143376e+09,NULL,NULL,0,'[]',NULL,2,1,1,1,7,1,0);
INSERT INTO "participants" VALUES(3,1,'dan',1.79817684218364143376e+09,NULL,1.79817684218364143376e+09,NULL,NULL,1,'[]',NULL,2,1,1,1,6,0,1);
INSERT INTO "participants" VALUES(4,1,'eve',NULL,NULL,NULL,NULL,NULL,0,'[]',NULL,0,0,0,0,0,0,0);
INSERT INTO "participants" VALUES(5,2,'ann',1.79817684425476312639e+09,NULL,1.79817684425476312639e+09,NULL,NULL,0,'[]',NULL,2,0,0,0,2,1,0);
INSERT INTO "participants" VALUES(6,2,'cat',1.79817684425476312639e+09,NULL,NULL,NULL,NULL,0,'[]','9b9a4645dd1a8be1a392',1,0,0,0,0,0,0);
CREATE TABLE reviews (
	item_id INTEGER NOT NULL, 
	decision TEXT NOT NULL, 
	content TEXT NOT NULL, 
	decided_at DOUBLE NOT NULL, 
	CONSTRAINT pk_reviews PRIMARY KEY (item_id), 
	CONSTRAINT fk_reviews_item_id FOREIGN KEY(item_id) REFERENCES items (id)
);
INSERT INTO "reviews" VALUES(6,'edit','{"corrected":"Edited.","label":"neutral"}',1.79817685636029028894e+09);
CREATE TABLE secrets (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_secrets PRIMARY KEY (name)
);
INSERT INTO "secrets" VALUES('example','LVIHVh3O-AN7dtBfwrymRq3wNrpGT75IoUUuA4ABSNE');
CREATE TABLE studies (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	state TEXT NOT NULL, 
	config TEXT NOT NULL, 
	intake TEXT NOT NULL, 
	seed INTEGER NOT NULL, 
	created_at DOUBLE NOT NULL, 
	item_count INTEGER NOT NULL, 
	check_count INTEGER NOT NULL, 
	practice_count INTEGER NOT NULL, 
	reopenings INTEGER NOT NULL, 
	withdrawals INTEGER NOT NULL, 
	importer TEXT, 
	CONSTRAINT pk_studies PRIMARY KEY (id), 
	CONSTRAINT uq_studies_key UNIQUE ("key"), 
	CONSTRAINT uq_studies_name UNIQUE (name)
);
INSERT INTO "studies" VALUES(1,'ranking','3386cd1d2fb7f07157e3c0195a1f5314','open','{"version":1,"kind":"ranking","title":"","instructions":"","consent":"","per_item":3,"per_person":null,"lease_minutes":20.0,"access":"open","prolific":{"participant_param":"PROLIFIC_PID","study_param":"STUDY_ID","session_param":"SESSION_ID"},"completion":{"code":"","no_consent_code":"","failed_code":"","return_url":""},"practice":true,"checks":{"every":2,"items":[],"pass_share":0.5},"repeat_every":2,"min_seconds":null,"criteria":[{"name":"overall","question":""}],"ties":false,"identical":"merge","mask":true,"labels":[],"examples":[],"order":"file","classifier":null}','{"merged":0,"dropped":0,"masked":0,"systems":["alpha","bravo","charlie"]}',570904570,1.79817684223961377141e+09,2,2,1,3,0,NULL);
INSERT INTO "studies" VALUES(2,'correction','d0dd60b733cb2205587561b74bdf3b62','open','{"version":1,"kind":"correction","title":"","instructions":"","consent":"","per_item":3,"per_person":null,"lease_minutes":20.0,"access":"open","prolific":{"participant_param":"PROLIFIC_PID","study_param":"STUDY_ID","session_param":"SESSION_ID"},"completion":{"code":"","no_consent_code":"","failed_code":"","return_url":""},"practice":false,"checks":{"every":0,"items":[],"pass_share":0.5},"repeat_every":0,"min_seconds":null,"criteria":[{"name":"overall","question":""}],"ties":false,"identical":"merge","mask":true,"labels":[],"examples":[],"order":"file","classifier":null}','{"merged":0,"dropped":0,"masked":0,"systems":[]}',1778526902,1.79817684428752326965e+09,2,0,0,0,0,NULL);
CREATE TABLE superseded (
	assignment_id INTEGER NOT NULL, 
	revision BIGINT NOT NULL, 
	answer TEXT NOT NULL, 
	submitted_at DOUBLE NOT NULL, 
	CONSTRAINT pk_superseded PRIMARY KEY (assignment_id, revision), 
	CONSTRAINT fk_superseded_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id)
);
INSERT INTO "superseded" VALUES(8,0,'{"rankings":{"overall":["c1","c2","c3"]}}',1.79817684218364143376e+09);
INSERT INTO "superseded" VALUES(9,0,'{"rankings":{"overall":["c3","c1","c2"]}}',1.79817684218364143376e+09);
CREATE TABLE systems (
	task TEXT NOT NULL, 
	name TEXT NOT NULL, 
	folder TEXT NOT NULL, 
	CONSTRAINT pk_systems PRIMARY KEY (task, name)
);
INSERT INTO "systems" VALUES('classify','mine','models/mine');
CREATE TABLE tokens (
	hash TEXT NOT NULL, 
	participant_id INTEGER NOT NULL, 
	purpose TEXT NOT NULL, 
	CONSTRAINT pk_tokens PRIMARY KEY (hash), 
	CONSTRAINT fk_tokens_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id)
);
INSERT INTO "tokens" VALUES('718a1662acb9b02366a3d57cc96cf4a6924b8cb29fabe57d0617ef654de2aab2',1,'session');
INSERT INTO "tokens" VALUES('4b78adeb523b35c586f9bcc3b9ca23db5a76cdfe394277f9de8220770b919e15',2,'session');
INSERT INTO "tokens" VALUES('0410713aa2f37f88a5ae2f032ef5fd3a20d5bca390ceef2b892b454a1601fed2',3,'session');
INSERT INTO "tokens" VALUES('bf3254b08b7c8c766c3da4bf2baa2679fb89fe01774a53880315c1bdb0ae7c78',4,'invitation');
INSERT INTO "tokens" VALUES('bb635884373a4604a8b5591353c05cc8ec0faa5653295a153ed7b5f594d2965f',5,'session');
INSERT INTO "tokens" VALUES('c22a48c94e58444a0fecaf52da3157a30f8d22fba26161c3ee55a0cc518a13b7',6,'session');
CREATE INDEX ix_items_free ON items (study_id, position) WHERE free > 0;
CREATE INDEX ix_items_reopened ON items (study_id, reopened) WHERE free > 0 AND reopened IS NOT NULL;
CREATE INDEX ix_assignments_leased ON assignments (study_id, lease_until) WHERE lease_until IS NOT NULL;
CREATE INDEX ix_assignments_participant ON assignments (participant_id, id);
CREATE INDEX ix_assignments_study ON assignments (study_id, id);
CREATE INDEX ix_tokens_participant ON tokens (participant_id);
COMMIT;
