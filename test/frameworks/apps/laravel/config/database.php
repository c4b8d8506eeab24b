<?php

return [
    'default' => 'pgsql',
    'migrations' => 'migrations',
    'connections' => [
        'pgsql' => [
            'driver' => 'pgsql',
            'host' => env('PGHOST'),
            'port' => env('PGPORT'),
            'database' => env('DB_DATABASE', env('PGDATABASE')),
            'username' => env('PGUSER'),
            'password' => '',
            'schema' => 'public',
        ],
    ],
];
