// Package schema creates and upgrades the team index, and admits its members.
// It stands apart from package store so that the probe does not link the migrator.
package schema

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/tern/v2/migrate"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Latest is the version that this release works with.
func Latest() int {
	files, _ := migrations.ReadDir("migrations") // embedded, so it is there
	return len(files)
}

// Outcome says what Migrate did to the index.
type Outcome string

// The outcomes, as words for the user.
const (
	Created  Outcome = "created"
	Upgraded Outcome = "upgraded"
	UpToDate Outcome = "up to date"
)

// Migrate brings the schema to the latest version, makes whoever runs it a member, and
// grants all members their rights, which a restore from a dump may have lost.
func Migrate(ctx context.Context, conn *pgx.Conn) (outcome Outcome, err error) {
	// A member has no right to create anything, even what exists.
	if isCurrentForMember(ctx, conn) {
		return UpToDate, nil
	}
	// In one transaction, a pooler keeps to one session, which tern's lock belongs to.
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		// Two runs at once would otherwise collide in the catalog.
		if _, err := tx.Exec(ctx, `select pg_advisory_xact_lock(hashtext('brainspike'))`); err != nil {
			return err
		}
		failure := pgx.BeginFunc(ctx, tx, func(savepoint pgx.Tx) (err error) {
			outcome, err = upgrade(ctx, savepoint)
			return err
		})
		if failure != nil {
			// tern cannot unlock after a failed statement, and a pooler would keep the session.
			_, err := tx.Exec(ctx, `select pg_advisory_unlock_all()`)
			return errors.Join(failure, err)
		}
		return grantAll(ctx, tx)
	})
	return outcome, err
}

// isCurrentForMember reports whether a member who does not own the index finds it up to date.
func isCurrentForMember(ctx context.Context, conn *pgx.Conn) bool {
	const query = `
		select not pg_has_role(relowner, 'usage')
		from pg_class, brainspike.members where oid = 'brainspike.members'::regclass and name = current_user`
	var current bool
	return Check(ctx, conn) == nil && conn.QueryRow(ctx, query).Scan(&current) == nil && current
}

func upgrade(ctx context.Context, tx pgx.Tx) (Outcome, error) {
	// With "if not exists", the index's owner would need the right to create schemas.
	var exists bool
	if err := tx.QueryRow(ctx, `select to_regnamespace('brainspike') is not null`).Scan(&exists); err != nil {
		return "", err
	}
	if !exists {
		if _, err := tx.Exec(ctx, `create schema brainspike`); err != nil {
			return "", err
		}
	}
	from, err := applyMigrations(ctx, tx.Conn())
	if err != nil {
		return "", err
	}
	switch {
	case from == 0:
		return Created, nil
	case from < Latest():
		return Upgraded, nil
	}
	return UpToDate, nil
}

// applyMigrations returns the version that the schema had.
func applyMigrations(ctx context.Context, conn *pgx.Conn) (from int, err error) {
	migrator, err := migrate.NewMigratorEx(ctx, conn, "brainspike.version", &migrate.MigratorOptions{DisableTx: true})
	if err != nil {
		return 0, err
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return 0, err
	}
	if err := migrator.LoadMigrations(files); err != nil {
		return 0, err
	}
	if from, err = version(ctx, conn); err != nil {
		return 0, err
	}
	if from > Latest() {
		return from, mismatch(from)
	}
	return from, migrator.Migrate(ctx)
}

// Check fails unless the server's schema is the latest.
func Check(ctx context.Context, conn *pgx.Conn) error {
	found, err := version(ctx, conn)
	if err == nil && found != Latest() {
		return mismatch(found)
	}
	return err
}

func version(ctx context.Context, conn *pgx.Conn) (v int, err error) {
	err = conn.QueryRow(ctx, `select version from brainspike.version`).Scan(&v)
	return v, err
}

func mismatch(found int) error {
	fix := "have its owner run `brainspike team init`"
	if found > Latest() {
		fix = "upgrade brainspike"
	}
	return fmt.Errorf("the index has schema version %d, and this release needs %d; %s", found, Latest(), fix)
}
