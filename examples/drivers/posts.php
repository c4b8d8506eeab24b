<?php
// PDO, with a connection to PostgreSQL.

function publish(PDO $pdo, string $url, string $title): string
{
    $pdo->beginTransaction();
    try {
        $link = $pdo->prepare('SELECT insert_link(?)');
        $link->execute([$url]);
        $code = $link->fetchColumn();
        $pdo->prepare('INSERT INTO posts (code, title) VALUES (?, ?)')->execute([$code, $title]);
        $pdo->commit();
        return $code;
    } catch (PDOException $error) {
        $pdo->rollBack();
        throw $error;
    }
}

function resolve(PDO $pdo, string $code): ?string
{
    $query = $pdo->prepare('SELECT resolve_link(?)');
    $query->execute([$code]);
    return $query->fetchColumn();
}

function find(PDO $pdo, string $code): ?array
{
    $query = $pdo->prepare('SELECT code, title FROM posts WHERE code = ?');
    $query->execute([$code]);
    return $query->fetch(PDO::FETCH_ASSOC) ?: null;
}
