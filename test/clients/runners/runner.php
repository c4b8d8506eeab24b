<?php
// Calls the functions of a snippet. clients.py describes the protocol.

declare(strict_types=1);

require $argv[1];
$pdo = new PDO('pgsql:');

while (($line = fgets(STDIN)) !== false) {
    $values = explode("\t", rtrim($line, "\n"));
    $name = array_shift($values);
    try {
        echo implode("\t", ['ok', ...array_values((array) $name($pdo, ...$values))]), "\n";
    } catch (PDOException $error) {
        echo "error\t{$error->getCode()}\n";
    }
}
